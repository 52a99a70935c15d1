# DSH's packages are here for their types alone, so their peers are not wanted.
autoInstallPeers: false
# Optional native speed-ups under testcontainers, which works without them.
ignoredBuiltDependencies:
  - cpu-features
  - protobufjs
  - ssh2
