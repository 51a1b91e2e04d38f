"""The terms of Chen et al.'s Equation 1: L = L_fine + α1·L_coarse + α2·L_robust."""
