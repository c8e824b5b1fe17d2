"""The engine. `worker` takes a submission through `submission`, then `execution`, to a `result`."""
