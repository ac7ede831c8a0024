"""The protocol and the deployment files, each under its own checker."""

import copy
import json
import tempfile
import unittest
from pathlib import Path

from harness import REGBENCH, ROOT, TOOLS, output

PROTO = ["--path", "regbench/v1"]
# JSON holds the values of enumerations, and options are typed by the kind of panel.
TYPES = """
import { Dashboard } from '@grafana/schema';
import { Options as Stat } from
  '@grafana/schema/dist/esm/raw/composable/stat/panelcfg/x/StatPanelCfg_types.gen';
type Json<T> = T extends string ? `${T}` : T extends (infer U)[] ? Json<U>[]
  : T extends object ? { [K in keyof T]: Json<T[K]> } : T;
"""


class Config(unittest.TestCase):
    def test_the_protocol_is_clean_and_breaks_no_client(self):
        buf = [TOOLS / "buf"]
        output(*buf, "lint", cwd=ROOT / "proto")
        output(*buf, "breaking", *PROTO, "--against", "released.binpb", cwd=ROOT / "proto")
        # The other way round, this finds what has yet to be added to released.binpb.
        output(*buf, "breaking", "released.binpb", *PROTO, "--against", ".", cwd=ROOT / "proto")

    def test_alerts_fire_when_they_should(self):
        output(TOOLS / "promtool", "check", "config", ROOT / "deploy/prometheus/prometheus.yml")
        output(TOOLS / "promtool", "test", "rules", ROOT / "tests/service/alerts.test.yml")

    def test_systemd_accepts_the_units(self):
        with tempfile.TemporaryDirectory() as folder:
            for unit in (ROOT / "deploy/systemd").glob("*.service"):
                moved = Path(folder, unit.name)
                moved.write_text(unit.read_text().replace("/usr/bin/regbench", str(REGBENCH)))
                output("systemd-analyze", "verify", "--man=no", "--recursive-errors=no", moved)

    @unittest.skipUnless((TOOLS / "docker-compose").exists(), "Compose is not installed")
    def test_compose_accepts_the_stack_and_has_no_default_password(self):
        config = [TOOLS / "docker-compose", "-f", ROOT / "deploy/compose/compose.yaml", "config"]
        names = ["POSTGRES_PASSWORD", "READER_PASSWORD", "GRAFANA_PASSWORD", "REGBENCH_REMOTE"]
        resolved = output(*config, env=dict.fromkeys(names, "x"))
        self.assertIn("grafana", resolved)
        self.assertIn("systempaths=unconfined", resolved)
        for name in names:
            with self.assertRaisesRegex(RuntimeError, name):
                output(*config, env={**dict.fromkeys(names, "x"), name: ""})

    def test_dashboards_have_grafanas_types(self):
        def check(boards):
            source = TYPES
            for number, board in enumerate(copy.deepcopy(boards)):
                # The fields of a query belong to its data source.
                for note in board.get("annotations", {}).get("list", []):
                    note["target"] = {"refId": note["target"]["refId"]}
                source += f"const board{number}: Json<Dashboard> = {json.dumps(board)};\n"
                stats = [panel["options"] for panel in board["panels"] if panel["type"] == "stat"]
                source += f"const stats{number}: Partial<Json<Stat>>[] = {json.dumps(stats)};\n"
            with tempfile.NamedTemporaryFile("w", suffix=".ts", dir=TOOLS.parent) as file:
                file.write(source)
                file.flush()
                flags = ["--ignoreConfig", "--noEmit", "--strict", "--skipLibCheck", "--moduleResolution", "bundler"]
                output(TOOLS / "tsc", *flags, "--target", "es2020", file.name)

        boards = [json.loads(file.read_text()) for file in (ROOT / "dashboards").glob("*.json")]
        self.assertEqual(len(boards), 5)
        check(boards)
        boards[0]["panels"][0]["gridPos"]["width"] = 1
        with self.assertRaisesRegex(RuntimeError, "width"):
            check(boards[:1])


if __name__ == "__main__":
    unittest.main()
