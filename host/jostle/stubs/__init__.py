"""What editors and the terminal are told about Jostle, all read from the declarations."""
