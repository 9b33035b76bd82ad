"""From a core's RTL to a model that can run. Nothing here needs the native module."""
