"""Questions to work by hand. Each student gets numbers of their own."""
