"""Facial landmarks by local Gaussian processes.

After Martinez and Pantic, "Facial landmarking for in-the-wild images with local inference based on
global appearance", Image and Vision Computing, 2015.
"""
