"""Labs are experiments that run a student's own functions on real images."""
