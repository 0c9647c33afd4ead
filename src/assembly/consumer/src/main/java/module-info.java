module consumer {
  requires org.splicesig.client;
  requires org.splicesig.splice;
}
