"""What each release stored and answered, which every later version must honour."""
