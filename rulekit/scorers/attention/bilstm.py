"""A bidirectional LSTM over padded rows."""

import torch
from torch import Tensor, nn


class BiLSTM(nn.Module):
    """Padding changes no result. On a CPU this is much faster than packed sequences."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.ahead = nn.LSTM(inputs, width, batch_first=True)
        self.back = nn.LSTM(inputs, width, batch_first=True)

    def forward(self, rows: Tensor, lengths: Tensor) -> Tensor:
        """Both directions' states at each place."""
        turns = torch.arange(len(rows), device=rows.device)[:, None]
        places = torch.arange(rows.shape[1], device=rows.device)
        mirrored = torch.where(places < lengths[:, None], lengths[:, None] - 1 - places, places)
        back = self.back(rows[turns, mirrored])[0][turns, mirrored]
        return torch.cat([self.ahead(rows)[0], back], dim=-1)
