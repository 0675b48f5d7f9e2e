"""Array helpers, input checks, ridge regression and curved columns. None is from the paper."""
