"""The R-neocognitron of Fedyaev and Makhno. `docs/neocognitron.md` explains the model.

A layer's activity is a tensor (N, K·M, H, W): K stacks of M planes, a stack's planes together.
Plane m detects its stack's feature turned counter-clockwise by m/M of a full turn.
"""
