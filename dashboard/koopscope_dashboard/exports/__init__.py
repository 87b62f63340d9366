"""Taking results away. Nothing here needs Panel, so the command line uses it too."""
