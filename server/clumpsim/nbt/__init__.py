"""NBT, the game's data format, as commands write it and as files store it.

Text is read into tags, which remember their place for error messages. Binary files are read into
plain Python values, which is much faster. Item stacks are checked as tags, wherever they are from.
"""
