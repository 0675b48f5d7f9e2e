"""Small computations that single lessons show. Fitting a model needs none of them."""
