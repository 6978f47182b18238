"""What each method version filed must open whole for ever. Never regenerate these fixtures."""

import pytest

from tests.support import FIXTURES


@pytest.mark.parametrize(
    ("method", "fingerprint"),
    [(3, "eff093d42ef289b2b42068eed17ae8f4"), (4, "56a84686407aa0e17910b60d1a057adc")],
)
def test_a_bundle_with_a_withheld_verdict_verifies(cli, method, fingerprint):
    bundle = FIXTURES / f"method-{method}" / "claim.zip"
    assert cli("verify", bundle, "--fingerprint", fingerprint).status == 0
