// Included only by a build option, to put an error in the driver's log.

constant int broken = missing_in_header;
