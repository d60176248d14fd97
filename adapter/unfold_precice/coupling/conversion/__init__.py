"""From an ordinary precice-config.xml to a case that maps through unfold-precice."""
