server.address: 127.0.0.1
spring.datasource.url: jdbc:postgresql://127.0.0.1/chat
management.endpoints.web.exposure.include: health, metrics

splicesig:
  origin: a.example
  key.file: a.key
  peers:
    - origin: b.example
      url: http://127.0.0.1:8480
      keys: b/signing.pub

# chat.token, which clients must send, has no default: give it as CHAT_TOKEN.
chat.peer: b.example
# A message is its body as it came, though curl calls it a form.
spring.mvc.formcontent.filter.enabled: false
