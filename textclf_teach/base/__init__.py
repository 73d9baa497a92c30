"""What every other part stands on: types, checks on arguments, wording and display blocks."""
