# The browser for the report's tests. Firefox's package does not bring the libraries that it loads.
name: unfold-precice-browser
channels:
  - conda-forge
dependencies:
  - firefox
  - geckodriver
  - alsa-lib
  - dbus
  - gtk3
  - nss
