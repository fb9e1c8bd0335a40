"""A short fault run. scripts/test-cluster has the long one."""

import unittest

from tests.cluster.fault_run import run_faults
from tests.cluster.report import Report
from tests.support.network import enter_private_network


class FaultRun(unittest.TestCase):
    partitions = False

    def test_faults_lose_nothing_that_was_acknowledged_and_leave_the_nodes_alike(self):
        report = Report()
        run_faults(report, seconds=15, seed=1, partitions=self.partitions, at_once=(3, 4), longest_s=3.5)
        self.assertEqual(report.failures, [])


if __name__ == "__main__":
    FaultRun.partitions = enter_private_network()
    unittest.main()
