"""The engine. A submission travels through these modules in order:

reading → matching → repair → judge → result, autograded

The judge reaches the `student` process, in its `sandbox`, through `session` and `wire`.
`worker` takes one submission down that road; `batch` takes a class.
"""
