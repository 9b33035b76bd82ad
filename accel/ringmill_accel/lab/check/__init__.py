"""`lab check`: whether a core is right, keeps the port's rules, and takes constant cycles."""
