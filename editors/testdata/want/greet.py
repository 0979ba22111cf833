def greet(name):
    return "Welcome, " + name
