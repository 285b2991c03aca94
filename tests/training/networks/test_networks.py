from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.torch import save_file

from eyesign.core.errors import EyesignError
from eyesign.models.detectors.folder import Model
from eyesign.models.detectors.signals import INPUTS, WINDOW
from eyesign.training.detector.export import export
from eyesign.training.networks import gc2sa, head
from eyesign.training.networks.checkpoint import load_published, load_resnet
from eyesign.training.networks.encoder import Encoder
from eyesign.training.networks.resnet import ResNetFront
from eyesign.training.networks.tede import TEDE


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def test_the_published_size_has_the_published_weights():
    net = gc2sa.GC2SANet(gc2sa.PUBLISHED).eval()
    weights = net.state_dict()
    assert sum(p.numel() for p in net.parameters()) == 1_513_832
    assert len(weights) == 354
    assert weights["conv_23.conv_dw.conv.weight"].shape == (128, 1, 3, 3)
    assert weights["encoder_ori.ffn.project_in.weight"].shape == (680, 128, 1, 1)
    assert weights["encoder_64_1.attn.temperature"].shape == (1, 8, 1, 1)
    assert "conv_4.model.5.project.bn.running_var" in weights
    assert net(torch.randn(1, 3, 112, 112)).norm().item() == pytest.approx(1)


def test_prelu_is_the_same_function_in_training():
    unit, x = gc2sa.PReLU(3), torch.randn(2, 3, 4, 4)
    torch.nn.init.normal_(unit.weight)
    torch.testing.assert_close(unit.train()(x), unit.eval()(x))


@pytest.mark.parametrize("width", [512, 1024])
def test_a_published_checkpoint_loads(tmp_path, width):
    theirs = gc2sa.GC2SANet(replace(gc2sa.PUBLISHED, embedding=width))
    torch.save(theirs.state_dict(), tmp_path / "GC2SA-Net.pth")
    ours = gc2sa.GC2SANet(gc2sa.PUBLISHED)
    load_published(ours, tmp_path / "GC2SA-Net.pth")
    assert torch.equal(ours.conv_6_dw.conv.weight, theirs.conv_6_dw.conv.weight)
    assert torch.equal(ours.linear.weight, theirs.linear.weight) == (width == 512)


def test_a_colour_resnet_is_grafted_on_as_grey(tmp_path):
    weights = ResNetFront().state_dict()
    weights |= {"conv1.weight": torch.ones(64, 3, 7, 7), "fc.bias": torch.zeros(1000)}
    save_file(weights, tmp_path / "model.safetensors")
    net = gc2sa.GC2SANet(gc2sa.GRAFTED)
    load_resnet(net, tmp_path / "model.safetensors")
    assert (net.resnet.conv1.weight == 3).all()
    assert torch.equal(net.resnet.layer2[1].conv2.weight, weights["layer2.1.conv2.weight"])


def test_other_files_are_refused_as_checkpoints(tmp_path):
    torch.save(gc2sa.GC2SANet(gc2sa.COMPACT).state_dict(), tmp_path / "compact")
    (tmp_path / "text").write_text("weights")
    net = gc2sa.GC2SANet(gc2sa.PUBLISHED)
    for name, cause in [
        ("compact", "misshapen"),
        ("text", "not a PyTorch"),
        ("none", "Cannot read"),
    ]:
        with pytest.raises(EyesignError, match=cause):
            load_published(net, tmp_path / name)


def test_tede_is_a_signed_difference():
    tede, (a, b) = TEDE(512, 64, 4), torch.randn(2, 3, 512)
    assert not tede(a, a).any()
    assert tede(a, b).abs().mean() > 0.01
    torch.testing.assert_close(tede(a, b), -tede(b, a))


def test_mirroring_a_face_swaps_its_eyes():
    encoder, crops = Encoder(gc2sa.COMPACT), torch.rand(4, 48, 84) * 255
    encoder(crops)
    plain, mirrored = encoder.eval()(crops)[1], encoder(crops.flip(-1))[1]
    assert not torch.allclose(plain, mirrored)
    torch.testing.assert_close(plain, mirrored.flip(1))


@pytest.mark.parametrize(
    ("size", "difference"),
    [(gc2sa.COMPACT, head.Difference.DELTA), (gc2sa.GRAFTED, head.Difference.TEDE)],
)
def test_onnx_and_torch_agree(tmp_path, size, difference):
    encoder, window_head = Encoder(size), head.WindowHead(size.embedding, difference)
    crops = torch.rand(3, *encoder.crop.size[::-1]) * 255
    for _ in range(10):
        encoder(crops)
    export(encoder, window_head, crops.numpy(), tmp_path)
    model = Model(tmp_path)
    window = torch.randn(1, WINDOW, 64), torch.randn(1, WINDOW, INPUTS)
    with torch.no_grad():
        for ours, theirs in zip(model.encode(crops.numpy()), encoder(crops), strict=True):
            rounding = 0.1 * theirs.std().item() if size is gc2sa.GRAFTED else 0
            assert np.abs(ours - theirs.numpy()).mean() < 1e-4 + rounding
        logit = model.logit(*(part[0].numpy() for part in window))
        assert logit == pytest.approx(window_head(*window).item(), abs=1e-4)
