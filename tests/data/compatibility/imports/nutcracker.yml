sessions:
  listen: 127.0.0.1:22121
  hash: fnv1a_64
  hash_tag: "{}"
  distribution: ketama
  auto_eject_hosts: true
  server_failure_limit: 2
  servers:
   - 10.0.0.1:11211:1 first
   - 10.0.0.2:11212:2
