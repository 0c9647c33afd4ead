openapi: 3.1.0
info:
  title: splicesig gateway
  version: "1"
  description: |
    Signs, verifies and carries messages in signature format 1. Bodies are JSON in UTF-8, and errors are
    RFC 9457 problem documents. A query parameter that is unknown or repeated gets 400. So does an unknown
    member, except in a signed message, in one to erase and in the body of `/v1/verify`, where it is ignored. A later
    release may add members to a reply. Every GET also answers HEAD. The limits given here are the defaults.

    A `wait` that passes 50 s, except an archive's, sends the status 200 and then spaces before the JSON; a
    failure after that cuts the answer short. For the origins in the setting `cors.origins`, every route answers a
    browser's preflight, and every reply has `Access-Control-Allow-Origin`. Any other origin's preflight gets 403.
  license:
    name: Apache-2.0
    identifier: Apache-2.0
servers:
  - url: http://127.0.0.1:8470
paths:
  /v1/sign:
    post:
      operationId: sign
      summary: Signs all the messages or none, in a batch that other requests share
      description: A token without `send` gets 403 for a context that is a conversation here, or is within any peer's prefixes.
      security: [token: [sign]]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/SignRequest"}
            example:
              messages:
                - {text: hello, context: room-7, splice_to: [b.example]}
                - {data: /wA=}
                - {digest: 47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU=}
      responses:
        "200":
          description: A signature for each message, in order
          content:
            application/json:
              schema: {$ref: "#/components/schemas/SignReply"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Other"}
  /v1/verify:
    post:
      operationId: verify
      summary: Gives a verdict on each message, by the gateway's own keys and its peers'
      security: [token: [verify]]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/VerifyRequest"}
            example:
              messages:
                - {origin: a.example, context: room-7, text: hello, signature: CAE=}
      responses:
        "200":
          description: A result for each message, in order. An element that is not a signed message is `malformed`.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/VerifyReply"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Other"}
  /v1/messages:
    post:
      operationId: send
      summary: Signs all the messages or none, stores them, and queues them for their peers
      security: [token: [send]]
      parameters:
        - $ref: "#/components/parameters/Format"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/SendRequest"}
            example:
              messages:
                - {conversation: room-7, to: [b.example], text: hello, id: "1"}
      responses:
        "200":
          description: The signed messages, in order, once they are on disk
          content:
            application/json:
              schema:
                oneOf:
                  - $ref: "#/components/schemas/SendReply"
                  - $ref: "#/components/schemas/BundledSendReply"
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Conflict"}
        "410": {$ref: "#/components/responses/Erased"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Other"}
    get:
      operationId: read
      summary: A page of valid messages, oldest first, of one conversation or of all under a prefix
      description: Give either `conversation` or `prefix`. A cursor belongs to the conversation or prefix that gave it.
      security: [token: [read]]
      parameters:
        - {name: conversation, in: query, schema: {type: string}, example: room-7}
        - {name: prefix, in: query, allowEmptyValue: true, schema: {type: string}, description: "It must start with the token's own prefix, for which an empty one stands"}
        - $ref: "#/components/parameters/After"
        - {name: before, in: query, schema: {$ref: "#/components/schemas/Cursor"}, description: "Gives the page that ends just before the message with this cursor. It does not wait or stream, and does not go with `after`"}
        - $ref: "#/components/parameters/Format"
        - $ref: "#/components/parameters/Last"
        - {name: limit, in: query, schema: {type: integer, minimum: 1, default: 100}, description: "Above 10,000 counts as that"}
        - $ref: "#/components/parameters/Wait"
        - {name: changes, in: query, schema: {type: boolean, default: false}, description: "Also gives what is left of erased messages. Each erasure, revocation and return to `valid` comes again at a new cursor"}
        - {name: Last-Event-ID, in: header, schema: {type: string}, description: "For events, takes the place of `after`"}
      responses:
        "200":
          description: A page, or by `Accept` an event for each message, whose id is its cursor
          content:
            application/json:
              schema:
                oneOf:
                  - $ref: "#/components/schemas/Page"
                  - $ref: "#/components/schemas/BundledPage"
            text/event-stream:
              schema: {type: string}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "410": {$ref: "#/components/responses/Gone"}
        default: {$ref: "#/components/responses/Other"}
  /v1/conversations:
    get:
      operationId: conversations
      summary: The conversations that have had news, by the time of their latest. It verifies nothing.
      security: [token: [read]]
      parameters:
        - $ref: "#/components/parameters/After"
        - $ref: "#/components/parameters/Last"
        - {name: limit, in: query, schema: {type: integer, minimum: 1, default: 1000}, description: "Above 10,000 counts as that"}
        - $ref: "#/components/parameters/Wait"
      responses:
        "200":
          description: Those within the token's prefix
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Conversations"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "410": {$ref: "#/components/responses/Gone"}
        default: {$ref: "#/components/responses/Other"}
  /v1/members:
    post:
      operationId: changeMembers
      summary: Changes a conversation's members and how its messages travel, all at once or not at all
      description: The rule is this gateway's own. To repeat a change is harmless.
      security: [token: [manage]]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/MemberChange"}
            example: {conversation: room-7, add: [b.example], history: true}
      responses:
        "200":
          description: The members, once the change is on disk
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Members"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/Other"}
    get:
      operationId: members
      summary: A conversation's members
      security: [token: [read]]
      parameters:
        - $ref: "#/components/parameters/Conversation"
      responses:
        "200":
          description: The members
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Members"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/Other"}
  /v1/receipts:
    get:
      operationId: receipts
      summary: What has become of a message that this gateway sent, at each peer that it was sent to
      security: [token: [read]]
      parameters:
        - $ref: "#/components/parameters/Conversation"
        - {name: leaf, in: query, required: true, schema: {type: string}, description: "The message's `leaf`, in either alphabet of base64"}
        - {name: wait, in: query, schema: {type: number, minimum: 0, default: 0}, description: "Seconds to wait until none is `queued`, up to 300"}
      responses:
        "200":
          description: A receipt for each peer
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Receipts"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Other"}
  /v1/self:
    get:
      operationId: self
      summary: The gateway's origin, and what the token may do. Any token may ask.
      security: [token: []]
      responses:
        "200":
          description: The origin and the token
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Self"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        default: {$ref: "#/components/responses/Other"}
  /v1/forward:
    post:
      operationId: forward
      summary: Passes valid messages, or a conversation's history, on to peers with their evidence
      security: [token: [send]]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/ForwardRequest"}
            example: {to: [b.example], conversation: room-7}
      responses:
        "200":
          description: A result for each message, in order. Those that are `valid` are on disk. None has a `key_id` or `evidence`.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/ForwardReply"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "410": {$ref: "#/components/responses/Gone"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Other"}
  /v1/seal:
    post:
      operationId: seal
      summary: Seals this gateway's news now, in one conversation or in all
      security: [token: [send]]
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/SealRequest"}
            example: {conversation: room-7}
      responses:
        "200":
          description: The seals are on disk, and queued for their peers
          content:
            application/json:
              schema:
                type: object
                required: [sealed]
                properties:
                  sealed: {const: true}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Other"}
  /v1/erase:
    post:
      operationId: erase
      summary: Removes the bodies, digests and salts of all the messages or none
      description: The erasure of one of this gateway's own messages also goes to that message's audience. To repeat one is harmless, so after a 503 send it again.
      security: [token: [manage]]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/EraseRequest"}
            example:
              conversation: room-7
              messages:
                - {origin: a.example, leaf: 47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU=}
      responses:
        "200":
          description: Their bytes are gone from the store
          content:
            application/json:
              schema:
                type: object
                required: [erased]
                properties:
                  erased: {$ref: "#/components/schemas/Count", description: How many different messages the request named}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Other"}
  /v1/archive:
    get:
      operationId: archive
      summary: A conversation's archive, which `splicesig audit` checks offline
      description: It first seals, and asks each origin that it can reach for a seal. If it fails after the head, the download breaks off.
      security: [token: [read]]
      parameters:
        - $ref: "#/components/parameters/Conversation"
        - {name: wait, in: query, schema: {type: number, minimum: 0, default: 10}, description: "Seconds to wait for those seals, up to 300"}
        - {name: key, in: query, schema: {$ref: "#/components/schemas/KeyId"}, description: "Shows an origin that has sealed with this key as that key last had it, even if it is revoked. With a timestamp, that proves what the origin has since taken back"}
        - {name: before, in: query, schema: {type: string, format: date-time}, description: "For `audit --trust-before`: that key's seal, and each branch, is the longest whose timestamp is older than this second"}
      responses:
        "200":
          description: JSON Lines, whose last is the exporter's signature on the rest
          content:
            application/jsonl:
              schema: {type: string}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Other"}
  /federation/v1:
    get:
      operationId: link
      summary: The WebSocket that peers dial. With `federation.listen`, only that listener has it.
      security: []
      responses:
        "101": {description: The link's handshake follows}
        default: {$ref: "#/components/responses/Other"}
  /v1/status:
    get:
      operationId: status
      summary: The key, the disk, the peers, what the seals show, and the counters
      security: [token: [monitor]]
      responses:
        "200":
          description: The status, whether all is well or not
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Status"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/Other"}
  /metrics:
    get:
      operationId: metrics
      summary: Metrics for Prometheus
      security: [token: [monitor]]
      responses:
        "200":
          description: Prometheus text, version 0.0.4
          content:
            text/plain:
              schema: {type: string}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/Other"}
  /healthz:
    get:
      operationId: health
      summary: Whether the key signs and the disk works
      security: []
      responses:
        "200":
          description: Both work
          content:
            application/json:
              schema:
                type: object
                required: [status]
                properties:
                  status: {const: ok}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Other"}
  /.well-known/splicesig/keys:
    get:
      operationId: keys
      summary: The gateway's public keys, with their endorsements and revocations
      security: []
      responses:
        "200":
          description: The key document
          headers:
            Access-Control-Allow-Origin: {$ref: "#/components/headers/AnyOrigin"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/KeyDocument"}
        default: {$ref: "#/components/responses/Other"}
    options:
      operationId: keysPreflight
      summary: A browser's CORS preflight
      security: []
      responses:
        "200":
          description: Any page may read the key document
          headers:
            Access-Control-Allow-Origin: {$ref: "#/components/headers/AnyOrigin"}
        default: {$ref: "#/components/responses/Other"}
  /openapi.yaml:
    get:
      operationId: describe
      summary: This document
      security: []
      responses:
        "200":
          description: This document
          content:
            application/yaml:
              schema: {type: string}
        default: {$ref: "#/components/responses/Other"}
components:
  securitySchemes:
    token:
      type: http
      scheme: bearer
      description: From `splicesig token add`. A token with a prefix reaches only contexts that start with it.
  parameters:
    Conversation: {name: conversation, in: query, required: true, schema: {type: string}, example: room-7}
    Format: {name: format, in: query, schema: {enum: [messages, bundles], default: messages}, description: "With `bundles`, each root signature is there once. An event stream has no bundles"}
    After: {name: after, in: query, schema: {$ref: "#/components/schemas/Cursor"}}
    Last: {name: last, in: query, schema: {type: integer, minimum: 0, maximum: 10000}, description: "With no cursor, start with this many of the newest. It raises the default `limit` to match"}
    Wait: {name: wait, in: query, schema: {type: number, minimum: 0, default: 0}, description: "Seconds to wait for news, up to 300"}
  headers:
    AnyOrigin:
      required: true
      schema: {const: "*"}
  responses:
    BadRequest:
      description: The body or query is malformed or has an unknown name, asks to sign under `splicesig/`, names an origin that is not a peer or has no URL, has a `to` that the conversation's rule forbids or lacks one that it needs, or has a cursor of another stream
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    Unauthorized:
      description: The token is missing or not known
      headers:
        WWW-Authenticate:
          required: true
          schema: {type: string, pattern: ^Bearer}
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    Forbidden:
      description: The token lacks the scope, a context is outside its prefix or a destination's, a destination is not a member, or a token without `send` asks to sign in a conversation
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    NotFound:
      description: The conversation has no such message. For receipts, it must be one that this gateway sent and keeps
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    Conflict:
      description: An id was used before with another message, conversation or `to`
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    Gone:
      description: Retention or a restore has overtaken the cursor
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    Erased:
      description: The message that was first sent with this id has been erased
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    TooLarge:
      description: A message is over 1 MiB, the request is over 16 MiB or 10,000 messages (1,024 to erase), or its reply could never fit in memory
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    Unavailable:
      description: The key or the disk is failing, the database is away, or the gateway is full. Nothing was promised.
      headers:
        Retry-After:
          required: true
          description: Seconds
          schema: {type: string, pattern: "^[0-9]+$"}
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    Other:
      description: A fault in HTTP itself (400, 404, 405, 408, 414, 415, 426, 431), a `Host` that is not the gateway's (421), too many connections or a failing disk (503), or a fault in the gateway (500)
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
  schemas:
    Base64:
      type: string
      contentEncoding: base64
      description: The standard alphabet, with padding
    KeyId: {type: string, pattern: "^[0-9a-f]{16}$"}
    Origin: {type: string, pattern: "^[A-Za-z0-9._:-]{1,255}$"}
    Count: {type: integer, minimum: 0}
    Message:
      type: object
      properties:
        text: {type: string, description: The message is this string's UTF-8}
        data: {$ref: "#/components/schemas/Base64"}
        digest: {$ref: "#/components/schemas/Base64", description: The SHA-256 of a message that is kept elsewhere}
        context: {type: string, maxLength: 255, default: "", description: At most 255 bytes of UTF-8}
      oneOf:
        - required: [text]
        - required: [data]
        - required: [digest]
    SignedMessage:
      allOf: [$ref: "#/components/schemas/Message"]
      required: [origin, signature]
      properties:
        origin: {$ref: "#/components/schemas/Origin"}
        signature: {$ref: "#/components/schemas/Base64"}
    SignRequest:
      type: object
      additionalProperties: false
      required: [messages]
      properties:
        messages:
          type: array
          maxItems: 10000
          items:
            allOf: [$ref: "#/components/schemas/Message"]
            unevaluatedProperties: false
            properties:
              splice_to:
                type: array
                maxItems: 4096
                description: Names for the message's receivers. They are not signed, and make verifying cheaper.
                items: {type: string, maxLength: 255}
    SignReply:
      type: object
      required: [origin, signatures]
      properties:
        origin: {$ref: "#/components/schemas/Origin"}
        signatures:
          type: array
          items: {$ref: "#/components/schemas/Base64"}
    VerifyRequest:
      type: object
      required: [messages]
      properties:
        messages:
          type: array
          maxItems: 10000
          items: {$ref: "#/components/schemas/SignedMessage"}
    VerifyReply:
      type: object
      required: [results]
      properties:
        results:
          type: array
          items:
            type: object
            required: [verdict]
            properties:
              verdict: {enum: [valid, invalid, malformed, unknown-key, revoked]}
              reason: {type: string, description: Why it is not valid}
              key_id: {$ref: "#/components/schemas/KeyId"}
              evidence:
                $ref: "#/components/schemas/Base64"
                description: With `valid`, a signature for the same message that passes the standalone check. Store this one.
    Cursor: {type: string, description: "A place in one stream: a `next`, a `previous` or a message's `cursor`"}
    Previous: {type: [string, "null"], description: "In a page by `before`, or by a `last` above 0: the cursor to pass as `before`, or null at the start"}
    Leaf: {type: string, contentEncoding: base64, pattern: "^[A-Za-z0-9+/]{43}=$", description: "The hash of the message's leaf, which with its origin tells it from all others"}
    ReceivedAt: {type: string, format: date-time, description: "When this gateway first stored it, by its own clock, in UTC. It is not signed"}
    Revoked: {const: true, description: "Its key has been revoked or dropped since it was published, and no seal under a trusted key holds it"}
    Sealed: {const: true, description: A seal under a trusted key holds it}
    PublishedMessage:
      allOf: [$ref: "#/components/schemas/SignedMessage"]
      required: [leaf, cursor, received_at]
      properties:
        leaf: {$ref: "#/components/schemas/Leaf"}
        cursor: {$ref: "#/components/schemas/Cursor"}
        received_at: {$ref: "#/components/schemas/ReceivedAt"}
        revoked: {$ref: "#/components/schemas/Revoked"}
        sealed: {$ref: "#/components/schemas/Sealed"}
    ErasedMessage:
      type: object
      description: Only with `changes=true`
      required: [origin, context, leaf, cursor, erased]
      properties:
        origin: {$ref: "#/components/schemas/Origin"}
        context: {type: string}
        leaf: {$ref: "#/components/schemas/Leaf"}
        cursor: {$ref: "#/components/schemas/Cursor"}
        erased: {const: true}
    Destinations:
      type: array
      maxItems: 4096
      items: {$ref: "#/components/schemas/Origin"}
    SendRequest:
      type: object
      additionalProperties: false
      required: [messages]
      properties:
        messages:
          type: array
          maxItems: 10000
          items:
            type: object
            additionalProperties: false
            required: [conversation]
            properties:
              conversation: {type: string, maxLength: 255, description: The message's context}
              to: {$ref: "#/components/schemas/Destinations", description: "Leave it out to send to the members, or to the `via`"}
              text: {type: string}
              data: {$ref: "#/components/schemas/Base64"}
              id: {type: string, minLength: 1, maxLength: 255, description: "A repeat by the same token gets the first message, perhaps with another signature"}
            oneOf:
              - required: [text]
              - required: [data]
    SendReply:
      type: object
      required: [messages]
      properties:
        messages:
          type: array
          items:
            allOf: [$ref: "#/components/schemas/SignedMessage"]
            required: [leaf]
            properties:
              leaf: {$ref: "#/components/schemas/Leaf"}
    Page:
      type: object
      required: [messages, next]
      properties:
        messages:
          type: array
          items:
            oneOf:
              - $ref: "#/components/schemas/PublishedMessage"
              - $ref: "#/components/schemas/ErasedMessage"
        next: {$ref: "#/components/schemas/Cursor"}
        previous: {$ref: "#/components/schemas/Previous"}
    Roots:
      type: array
      description: Each root signature of the reply, once
      items: {$ref: "#/components/schemas/Base64"}
    BundleSignature:
      type: object
      required: [origin, root, proof]
      properties:
        origin: {$ref: "#/components/schemas/Origin"}
        root: {$ref: "#/components/schemas/Count", description: An index in `roots`}
        proof: {$ref: "#/components/schemas/Base64", description: "The bundle's signature in format 1, without its `root_signature` field"}
    BundledSendReply:
      type: object
      required: [roots, bundles]
      properties:
        roots: {$ref: "#/components/schemas/Roots"}
        bundles:
          type: array
          items:
            allOf: [$ref: "#/components/schemas/BundleSignature"]
            required: [messages]
            properties:
              messages:
                type: array
                description: The next messages of the request, without their bodies
                items:
                  type: object
                  required: [leaf]
                  properties:
                    leaf: {$ref: "#/components/schemas/Leaf"}
    BundledPage:
      type: object
      required: [roots, bundles, next]
      properties:
        roots: {$ref: "#/components/schemas/Roots"}
        bundles:
          type: array
          items:
            allOf: [$ref: "#/components/schemas/BundleSignature"]
            required: [context, received_at, messages]
            properties:
              context: {type: string}
              received_at: {$ref: "#/components/schemas/ReceivedAt"}
              revoked: {$ref: "#/components/schemas/Revoked"}
              sealed: {$ref: "#/components/schemas/Sealed"}
              messages:
                type: array
                items:
                  type: object
                  required: [leaf, cursor]
                  properties:
                    text: {type: string}
                    data: {$ref: "#/components/schemas/Base64"}
                    leaf: {$ref: "#/components/schemas/Leaf"}
                    cursor: {$ref: "#/components/schemas/Cursor"}
                  oneOf:
                    - required: [text]
                    - required: [data]
        erased:
          type: array
          description: The page's erased messages, which are in no bundle
          items: {$ref: "#/components/schemas/ErasedMessage"}
        next: {$ref: "#/components/schemas/Cursor"}
        previous: {$ref: "#/components/schemas/Previous"}
    MemberChange:
      type: object
      additionalProperties: false
      required: [conversation]
      properties:
        conversation: {type: string, maxLength: 255}
        add: {$ref: "#/components/schemas/Destinations", description: "Peers. Even with none, this starts a list. A list has at most 4,096"}
        remove: {$ref: "#/components/schemas/Destinations"}
        history: {type: boolean, default: false, description: Whether those in `add` who are new are first sent all that is held of the conversation}
        relay: {type: boolean, description: "Whether to pass each member's messages to the others. Left out, it stays as it is"}
        via: {type: [string, "null"], description: "The relay to send through, or null for none. Left out, it stays as it is"}
    Members:
      type: object
      required: [conversation, members, listed, relay, via]
      properties:
        conversation: {type: string}
        members: {$ref: "#/components/schemas/Destinations", description: "Sorted, without this gateway"}
        listed: {type: boolean, description: "Whether there is a list. Without one, any peer may write and be written to"}
        relay: {type: boolean}
        via: {type: [string, "null"]}
    Receipts:
      type: object
      required: [receipts]
      properties:
        receipts:
          type: object
          description: By the peer's origin
          additionalProperties:
            type: object
            required: [state]
            properties:
              state: {enum: [queued, stored, refused], description: "`stored` is on the peer's disk, which does not say that it was verified or read. What is `refused` is not sent again"}
              reason: {type: string, description: "Why it was refused, mostly in the peer's words"}
    Self:
      type: object
      required: [origin, scopes, prefix]
      properties:
        origin: {$ref: "#/components/schemas/Origin"}
        scopes:
          type: array
          items: {type: string}
        prefix: {type: string}
        peers:
          type: array
          description: Only for a token with `manage`
          items: {$ref: "#/components/schemas/Origin"}
    Conversations:
      type: object
      required: [conversations, next]
      properties:
        conversations:
          type: array
          items: {type: string}
        next: {$ref: "#/components/schemas/Cursor"}
    ForwardRequest:
      type: object
      additionalProperties: false
      required: [to]
      properties:
        to: {$ref: "#/components/schemas/Destinations"}
        messages:
          type: array
          maxItems: 10000
          items: {$ref: "#/components/schemas/SignedMessage"}
        conversation: {type: string, maxLength: 255}
        after: {$ref: "#/components/schemas/Cursor"}
      oneOf:
        - required: [messages]
        - required: [conversation]
    ForwardReply:
      allOf: [$ref: "#/components/schemas/VerifyReply"]
      properties:
        next: {$ref: "#/components/schemas/Cursor"}
        more: {type: boolean, description: Whether a history goes on past `next`; ask again with `after`}
    SealRequest:
      type: object
      additionalProperties: false
      properties:
        conversation: {type: string, maxLength: 255, description: "Left out, all that have news, whatever the token's prefix"}
    EraseRequest:
      type: object
      additionalProperties: false
      required: [conversation, messages]
      properties:
        conversation: {type: string, maxLength: 255}
        messages:
          type: array
          minItems: 1
          maxItems: 1024
          items:
            type: object
            description: Other members are ignored, so a page's message will do
            required: [origin, leaf]
            properties:
              origin: {$ref: "#/components/schemas/Origin"}
              leaf: {$ref: "#/components/schemas/Leaf"}
    History:
      type: object
      description: What the seals that are held here show. If the store cannot be read, it has only `seals` and `error`
      required: [seals]
      properties:
        seals: {$ref: "#/components/schemas/Count", description: Made since the start}
        missing: {$ref: "#/components/schemas/Count", description: "Messages that a seal holds, that have never come, and that were not withheld"}
        branches: {$ref: "#/components/schemas/Count", description: Times that an origin's seals have contradicted each other}
        unstamped: {$ref: "#/components/schemas/Count", description: Root signatures of seals that wait for a timestamp}
        timestamp_error: {type: string, description: Why the last request for a timestamp failed}
        error: {type: string}
        troubles:
          type: array
          maxItems: 100
          description: Where the gaps and branches are
          items:
            type: object
            required: [conversation, origin, missing, branches]
            properties:
              conversation: {type: string}
              origin: {$ref: "#/components/schemas/Origin"}
              missing: {$ref: "#/components/schemas/Count"}
              branches: {$ref: "#/components/schemas/Count"}
    LinkState:
      type: object
      required: [up]
      properties:
        up: {type: boolean}
        error: {type: string}
    Rejections:
      type: object
      required: [messages]
      properties:
        messages: {$ref: "#/components/schemas/Count"}
        reason: {type: string, description: For the last of them}
    KeyDocument:
      type: object
      required: [format, origin, keys, endorsements, revocations]
      properties:
        format: {const: 1}
        origin: {$ref: "#/components/schemas/Origin"}
        keys:
          type: array
          description: Oldest first
          items:
            type: object
            required: [key_id, algorithm, public_key, status]
            properties:
              key_id: {$ref: "#/components/schemas/KeyId"}
              algorithm: {type: string}
              public_key: {$ref: "#/components/schemas/Base64", description: DER SubjectPublicKeyInfo}
              status: {enum: [current, retired, revoked]}
        endorsements:
          type: array
          description: Each is a public key, signed under `splicesig/key` by the key before it
          items: {$ref: "#/components/schemas/SignedMessage"}
        revocations:
          type: array
          description: Each is a public key, signed under `splicesig/revoke` by a later key
          items: {$ref: "#/components/schemas/SignedMessage"}
    Status:
      type: object
      required: [origin, mode, key, disk, peers, forks, signing, verifying, history, memory, warnings]
      properties:
        origin: {$ref: "#/components/schemas/Origin"}
        mode: {enum: [spliced, merkle, simple]}
        key:
          type: object
          required: [ok, key_id, algorithm, type]
          properties:
            ok: {type: boolean}
            key_id: {$ref: "#/components/schemas/KeyId"}
            algorithm: {type: string}
            type: {enum: [file, pkcs11, command, aws-kms, vault]}
            error: {type: string}
        disk:
          type: object
          required: [ok]
          properties:
            ok: {type: boolean}
            free_bytes: {$ref: "#/components/schemas/Count", description: Left out on PostgreSQL}
            error: {type: string}
        peers:
          type: array
          items:
            type: object
            required: [origin, prefixes, keys, link, rejections]
            properties:
              origin: {$ref: "#/components/schemas/Origin"}
              url: {type: string}
              prefixes:
                type: array
                items: {type: string}
              keys:
                type: array
                items:
                  type: object
                  required: [key_id, status]
                  properties:
                    key_id: {$ref: "#/components/schemas/KeyId"}
                    status: {enum: [trusted, retired, revoked, dropped]}
              link:
                type: object
                required: [outgoing, incoming, cut_off, gaps]
                properties:
                  outgoing: {$ref: "#/components/schemas/LinkState"}
                  incoming: {$ref: "#/components/schemas/LinkState"}
                  cut_off: {type: boolean}
                  gaps: {$ref: "#/components/schemas/Count"}
              backlog:
                type: object
                description: Absent if the store cannot be read
                properties:
                  outbox_messages: {$ref: "#/components/schemas/Count"}
                  outbox_bytes: {$ref: "#/components/schemas/Count"}
                  inbox_messages: {$ref: "#/components/schemas/Count"}
                  inbox_bytes: {$ref: "#/components/schemas/Count"}
                  set_aside: {$ref: "#/components/schemas/Count"}
              rejections:
                type: object
                required: [here, there]
                properties:
                  here: {$ref: "#/components/schemas/Rejections"}
                  there: {$ref: "#/components/schemas/Rejections"}
        forks: {$ref: "#/components/schemas/Count"}
        signing:
          type: object
          required: [messages, root_signatures, failed_batches, waiting]
          properties:
            messages: {$ref: "#/components/schemas/Count"}
            root_signatures: {$ref: "#/components/schemas/Count"}
            failed_batches: {$ref: "#/components/schemas/Count"}
            waiting: {$ref: "#/components/schemas/Count"}
        verifying:
          type: object
          required: [valid, not_valid, published, root_checks]
          properties:
            valid: {$ref: "#/components/schemas/Count"}
            not_valid: {$ref: "#/components/schemas/Count"}
            published: {$ref: "#/components/schemas/Count"}
            root_checks: {$ref: "#/components/schemas/Count"}
        history: {$ref: "#/components/schemas/History"}
        memory:
          type: object
          required: [used_bytes, limit_bytes]
          properties:
            used_bytes: {$ref: "#/components/schemas/Count"}
            limit_bytes: {$ref: "#/components/schemas/Count"}
        warnings:
          type: array
          description: A next key or a renewed certificate that cannot be used, while the old one serves; a peer's keys that are in dispute; a database that has been restored
          items: {type: string}
    Problem:
      type: object
      required: [type, title, status, detail]
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        detail: {type: string, description: One line that names the cause}
