"""PyTorch and NumPy run one and the same network."""

import numpy as np
import torch

from grouper.imaging.network import Model
from grouper.imaging.network.architecture import FAMILIES, decoded, encoded
from grouper.training.module import Network


@torch.no_grad()
def test_numpy_gives_the_scores_of_the_fitted_module():
    torch.manual_seed(0)
    network = Network(batch_norm=True).eval()
    for name, values in network.state_dict().items():
        if name.endswith(("running_var", "norm.weight")):
            values.uniform_(0.8, 1.3)
        elif values.is_floating_point():
            values += 0.02 * torch.randn_like(values)
    image = torch.randn(1, 3, 48, 80)
    operations = Model("random", network.arrays(), {}).operations

    levels = encoded(operations, image[0].permute(1, 2, 0).numpy())
    for family, names in FAMILIES.items():
        expected = torch.cat(decoded(network, encoded(network, image), family, names)).numpy()
        found = decoded(operations, levels, family, names)
        np.testing.assert_allclose(found, expected, atol=0.01 * expected.std())
