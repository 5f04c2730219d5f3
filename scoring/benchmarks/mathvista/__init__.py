"""MathVista, under its authors' rule and under EvalScope's."""
