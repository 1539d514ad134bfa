@echo off
rem With this file on the PATH, "kubectl fairlead" works.
"%~dp0fairlead.cmd" %*
