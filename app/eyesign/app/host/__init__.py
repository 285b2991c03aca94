"""What eyesign needs of the computer: sound, power, start at login and restarts."""
