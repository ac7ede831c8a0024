"""Two workers on a real Slurm, on loopback. One is cancelled, and the other requeued, midway.

It needs the packages slurmctld, slurmd, slurm-client and munge, so scripts/test leaves it out.
"""

import getpass
import os
import socket
import unittest

from harness import LLC, REGBENCH, ROOT, Daemon, ServiceTest, eventually, free_port, output

CONFIG = """
ClusterName=regbench
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket={folder}/munge.socket,cred_expire=5
SlurmUser={user}
SlurmdUser={user}
StateSaveLocation={folder}/slurmctld
SlurmdSpoolDir={folder}/slurmd-%n
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd-%n.pid
ProctrackType=proctrack/linuxproc
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
NodeName=node1 NodeHostname={host} NodeAddr=127.0.0.1 Port={ports[1]} CPUs=1
NodeName=node2 NodeHostname={host} NodeAddr=127.0.0.1 Port={ports[2]} CPUs=1
PartitionName=all Nodes=ALL Default=YES State=UP
"""


class Slurm(ServiceTest):
    def start_slurm(self):
        folder = self.folder
        config = CONFIG.format(
            host=socket.gethostname().split(".")[0],
            user=getpass.getuser(),
            folder=folder,
            ports=[free_port() for _ in range(3)],
        )
        (folder / "slurm.conf").write_text(config)
        self.env["SLURM_CONF"] = str(folder / "slurm.conf")
        (folder / "munge.key").touch(0o600)
        (folder / "munge.key").write_bytes(os.urandom(128))
        munge = [f"--{name}-file={folder}/munge.{name}" for name in ("key", "pid", "seed")]
        munge.append(f"--socket={folder}/munge.socket")
        self.own(Daemon(folder / "munged.log", "/usr/sbin/munged", "--foreground", "--force", *munge))
        eventually((folder / "munge.socket").exists)
        self.own(Daemon(folder / "slurmctld.log", "/usr/sbin/slurmctld", "-D", env=self.env))
        for node in ("node1", "node2"):
            self.own(Daemon(folder / f"{node}.log", "/usr/sbin/slurmd", "-DN", node, env=self.env))
        eventually(lambda: self.slurm("sinfo", "-ho", "%D %t") == "2 idle", 60)
        self.addCleanup(self.slurm, "scancel", "--me")

    def slurm(self, *command):
        return output(*command, env=self.env, cwd=self.folder)

    def scale(self):
        script = ROOT / "deploy/slurm/scale"
        return self.slurm(script, "--most=2", "--seconds-each=1", "--", "--output=job-%j.log")

    def test_a_submission_outlives_its_jobs(self):
        self.use_tls()
        self.start_coordinator("--lease-seconds=3")
        self.env["REGBENCH"] = str(REGBENCH)
        self.env["REGBENCH_NODE_CACHE"] = str(self.folder / "nodes")
        self.env["REGBENCH_IDLE_SECONDS"] = "5"
        self.env["REGBENCH_TOKEN"] = self.regbench("token", "create", "root", "--role=admin")
        self.start_slurm()
        self.assertEqual(self.scale(), "")

        sides = ["--base-llc", LLC, "--head-llc", LLC, "--suite=scaling", "--targets=X86,ARM"]
        run = self.regbench("submit", *sides, "--no-skip")
        self.env["REGBENCH_TOKEN"] = self.worker_token.read_text()
        measuring = "SELECT count(DISTINCT worker) FROM tasks WHERE state = 'leased' AND millis > 0"
        eventually(lambda: self.scale() == "" and self.postgres.sql(measuring) == "2", 120)
        first, second = self.slurm("squeue", "-ho", "%i").split()
        self.slurm("scancel", first)
        self.slurm("scontrol", "requeue", second)
        eventually(lambda: self.slurm("squeue", "-ho", "%t") == "PD", 60)
        self.assertEqual(self.postgres.sql("SELECT stage FROM runs"), "measuring")
        self.slurm("scontrol", "update", f"job={second}", "starttime=now")

        eventually(lambda: not self.scale() and self.postgres.sql("SELECT end_time FROM runs"), 120)
        self.env["REGBENCH_TOKEN"] = self.regbench("token", "create", "reader", "--role=read")
        report = self.report("report", run, "--wait")
        self.assertEqual(report["coverage"]["casesTimed"], 60)
        self.assertEqual((report["total"]["verdict"], report["diffs"]), ("VERDICT_UNCHANGED", []))
        eventually(lambda: self.slurm("squeue", "-h") == "", 60)
        self.assertRegex(self.slurm("scontrol", "show", "job", second), "(?s)COMPLETED.*Restarts=1")


if __name__ == "__main__":
    unittest.main()
