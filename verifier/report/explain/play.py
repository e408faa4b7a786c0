from verifier.report.explain.process import explain as explain
