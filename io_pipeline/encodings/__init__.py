"""Unsupervised features of each node of an undirected, unweighted graph, given as a CSR adjacency matrix."""
