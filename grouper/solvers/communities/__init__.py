"""How many groups a network has, and how far each is beyond chance.

Chance is a network with the same degrees whose ties fall at random. A partition is worth having if it shortens the
network's description: knowing the groups must save more on the ties than it costs to say who is in which.
"""
