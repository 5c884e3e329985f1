"""What learn, verify, repair, compare and watch do, without their command lines."""
