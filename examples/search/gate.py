"""Records a night's run, then gates a pull request that breaks the garden queries."""

from pathlib import Path

from evalbot_client import Client

here, client = Path(__file__).parent, Client()

night = client.record(
    run=here / "bm25.run",
    judgments=here / "qrels.txt",
    queries=here / "queries.csv",
    documents=here / "documents.csv",
)
print(f"Recall is {night['measures']['recall']:.1%}")

verdict = client.gate(run=here / "broken.run", tag="pr-123", max_drop=0.02)
print(verdict.markdown)
