"""The real `openreward` client against a real site, with every address that it knows set to loopback."""

import base64
import io
import json

import pytest
from PIL import Image

from tests.needs import shared_data

pytestmark = pytest.mark.live
SECRET = "a-secret-for-the-agent"


def test_an_agent_plays_the_real_sciclaimeval_claims(make_site, monkeypatch):
    gold = shared_data("sciclaimeval/task1_dev_60.json")
    claims = json.loads(gold.read_text())
    site = make_site(SCIBOARD_LOG_FORMAT="json")
    site.create("claims", "sciclaimeval-task1", gold, "--public-gold", "--images", gold.parent)
    token = site.add_team("claims", "Agents")
    site.start("serve", "--no-worker")
    for name in ("OPENREWARD_API_URL", "OPENREWARD_SESSION_URL"):
        monkeypatch.setenv(name, site.url)
    monkeypatch.setenv("OPENREWARD_DISABLE_UPDATE_CHECK", "1")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    from openreward import OpenReward
    from openreward.api.errors import ToolCallError

    with OpenReward(api_key=token, base_url=site.url) as client:
        environment = client.environments.get("claims", variant="claims", base_url=site.url)
        assert (environment.list_splits(), environment.num_tasks("test")) == (["test"], 60)
        assert [tool["name"] for tool in environment.list_tools(format="openai")] == ["classify"]
        tasks = environment.list_tasks("test")
        assert [task.task_spec for task in tasks] == [
            {"split": "test", "id": one["claim_id"]} for one in claims
        ]
        assert environment.get_task_range("test", -2) == [tasks[-2], environment.get_task("test", -1)]

        with environment.session(tasks[0], secrets={"key": (SECRET, ["example.org"])}) as session:
            text, image = session.get_prompt()
            assert claims[0]["claim"] in text.text
            assert claims[0]["operation"] not in text.text
            assert min(Image.open(io.BytesIO(base64.b64decode(image.data))).size) > 100
            answer = {"label": claims[0]["label"].lower(), "explanation": "The table says so."}
            result = session.call_tool("classify", answer)
            assert (result.reward, result.finished) == (1.0, True)
            assert session.call_tool("classify", answer) == result
            with pytest.raises(ToolCallError, match="finished"):
                session.call_tool("classify", {"label": "another try"})

        without_variant = client.environments.get("someone/claims", base_url=site.url)
        refuted = next(index for index, one in enumerate(claims) if one["label"] == "Refuted")
        for label, expected in [("supported", 0.0), ("not supported", 1.0)]:
            with without_variant.session(split="test", index=refuted) as session:
                assert session.get_messages()[0].role == "user"
                assert session.call_tool("classify", {"label": label}).reward == expected
    assert "/claims/call" in site.log
    assert token not in site.log
    assert SECRET not in site.log
