"""The engine. A submission travels through these modules in order:

reading → matching → repair → judge ⇄ (session ⇄ wire ⇄ student, in its sandbox) → result, autograded

`worker` takes one submission down that road; `batch` takes a class.
"""
