"""What viewers see: the observer copies from the world, a view state is built from that copy, and
a frame is the difference between two view states.
"""
