"""The project's own estimator, for moments that come from few labels."""
