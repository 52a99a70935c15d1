# DSH's packages are here for their types alone, so their peers are not wanted.
autoInstallPeers: false
