"""Finding what is said, written and shown, with the models of the extra `recognise`."""
