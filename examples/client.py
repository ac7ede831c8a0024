#!/usr/bin/python3
"""Prints the flagged passes of a run: client.py runs/7

It takes the coordinator, the token and the authority from the variables that regbench reads.
docs/api.md says how to generate the modules that it imports.
"""

import os
import sys
from pathlib import Path

import grpc
from regbench.v1 import report_pb2, run_service_pb2

authority = os.environ.get("REGBENCH_TLS_AUTHORITY")
credentials = grpc.composite_channel_credentials(
    grpc.ssl_channel_credentials(Path(authority).read_bytes() if authority else None),
    grpc.access_token_call_credentials(os.environ["REGBENCH_TOKEN"]),
)
list_passes = grpc.secure_channel(os.environ["REGBENCH_COORDINATOR"], credentials).unary_unary(
    "/regbench.v1.RunService/ListPasses",
    run_service_pb2.ListPassesRequest.SerializeToString,
    run_service_pb2.ListPassesResponse.FromString,
)

request = run_service_pb2.ListPassesRequest(
    parent=sys.argv[1], verdicts=[report_pb2.VERDICT_SLOWER, report_pb2.VERDICT_FASTER]
)
while True:
    page = list_passes(request)
    for row in page.passes:
        print(f"{row.target}: {row.name} {row.change_percent:+.2f}%")
    if not page.next_page_token:
        break
    request.page_token = page.next_page_token
