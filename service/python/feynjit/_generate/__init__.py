"""From a card to a cross section and unweighted events. docs/generate.md describes the way of an event.

Momenta have the shape (legs, 4, points) throughout. A set of legs is a mask, with bit 0 for the first.
"""
