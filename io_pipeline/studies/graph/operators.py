"""Sparse products for torch, on a CPU or a GPU, with cheap gradients."""

import warnings
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch_geometric.nn.conv.gcn_conv import gcn_norm

from io_pipeline.coordination.account_graph import AccountGraph
from io_pipeline.studies.graph.features import Features

warnings.filterwarnings("ignore", message="Sparse CSR tensor support is in beta state")


def _csr(indptr: Tensor, indices: Tensor, values: Tensor, shape: Any) -> Tensor:
    return torch.sparse_csr_tensor(indptr, indices, values, tuple(shape), check_invariants=False)


def _from_scipy(matrix: Any, device: torch.device) -> Tensor:
    matrix = sparse.csr_array(matrix).sorted_indices()
    parts = (matrix.indptr.astype(np.int32), matrix.indices.astype(np.int32), matrix.data.astype(np.float32))
    indptr, indices, values = (torch.from_numpy(part).to(device) for part in parts)
    return _csr(indptr, indices, values, matrix.shape)


class _ConstantProduct(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, matrix: Tensor, transposed: Tensor, dense: Tensor) -> Tensor:
        context.transposed = transposed
        return matrix @ dense

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> Any:
        return None, None, context.transposed @ gradient.contiguous()


class ConstantSparse:
    """A fixed sparse matrix. Its transpose is built once, where torch would build it in every backward pass."""

    def __init__(self, matrix: sparse.csr_array, device: torch.device) -> None:
        self.shape = matrix.shape
        self._matrix, self._transposed = _from_scipy(matrix, device), _from_scipy(matrix.T, device)

    def __matmul__(self, dense: Tensor) -> Tensor:
        return _ConstantProduct.apply(self._matrix, self._transposed, dense.contiguous())


class FeatureMatrix:
    """Node features that multiply like the dense matrix they stand for."""

    def __init__(self, features: Features, device: torch.device) -> None:
        self._domains = ConstantSparse(features.domains, device)
        self._encodings = torch.from_numpy(features.encodings).to(device)

    def __matmul__(self, weight: Tensor) -> Tensor:
        domain_weight, encoding_weight = weight.split([self._domains.shape[1], self._encodings.shape[1]])
        return torch.addmm(self._domains @ domain_weight, self._encodings, encoding_weight)


class _SymmetricProduct(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, pattern: Tensor, values: Tensor, dense: Tensor) -> Tensor:
        context.matrix = _csr(pattern.crow_indices(), pattern.col_indices(), values, pattern.shape)
        context.save_for_backward(dense)
        return context.matrix @ dense

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> Any:
        gradient, (dense,) = gradient.contiguous(), context.saved_tensors
        # An entry's gradient is the dot product of two rows, needed only where the matrix has an entry.
        entries = None
        if context.needs_input_grad[1]:
            entries = torch.sparse.sampled_addmm(context.matrix, gradient, dense.T, beta=0).values()
        return None, entries, context.matrix @ gradient


class Neighbourhoods:
    """A graph as the layers need it: self-loops added, and 1 / sqrt(d_i d_j) worked out once."""

    def __init__(self, graph: AccountGraph, device: torch.device) -> None:
        size, edge_count = len(graph), len(graph.edges)
        ends = torch.from_numpy(np.concatenate([graph.edges, graph.edges[:, ::-1]]).T.astype(np.int64))
        (rows, columns), weights = gcn_norm(ends, num_nodes=size, add_self_loops=True)
        # gcn_norm appends the self-loops, which all take the extra message after the edges' own.
        message_of_entry = torch.cat([torch.arange(edge_count).repeat(2), torch.full((size,), edge_count)])
        order = torch.argsort(rows * size + columns)
        indptr = torch.cat([torch.zeros(1, dtype=torch.int64), torch.bincount(rows, minlength=size).cumsum(0)])
        self._pattern = _csr(indptr.int(), columns[order].int(), weights[order], (size, size)).to(device)
        self._message_of_entry = message_of_entry[order].int().to(device)
        # Counts run from 1 to thousands, which would saturate a sigmoid.
        self.co_urls = ConstantSparse(graph.co_urls.astype(np.float32).log1p(), device)

    def aggregate(self, hidden: Tensor, messages: Tensor | None = None) -> Tensor:
        """Equation 7, or with one message for each edge, equation 12. A self-loop's message is 1."""
        values = self._pattern.values()
        if messages is not None:
            values = values * torch.cat([messages, messages.new_ones(1)]).index_select(0, self._message_of_entry)
        return _SymmetricProduct.apply(self._pattern, values, hidden)
