//! A 4D playground and a voxel maze, in a window, a browser or on the command line.
