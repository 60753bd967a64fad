"""The command line. It runs without loading Qt."""
