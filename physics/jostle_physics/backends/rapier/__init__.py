"""The 3D back end, on rapier3d."""
