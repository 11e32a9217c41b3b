"""Keras models. Import these modules only inside the process that runs them."""
