package org.splicesig.cli;

import com.google.common.base.Ascii;
import com.google.common.base.Utf8;
import java.util.Arrays;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.splicesig.Algorithm;
import org.splicesig.splice.SigningMode;
import picocli.CommandLine;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/**
 * Reads options' values. {@link Algorithm} and {@link SigningMode} convert by their type; an option
 * names any other converter here with {@code converter = ...}.
 */
public final class Converters {
  private Converters() {}

  public static CommandLine register(CommandLine commands) {
    return commands
        .registerConverter(Algorithm.class, parsing(Algorithm::parse))
        .registerConverter(SigningMode.class, value -> choice(SigningMode.values(), value));
  }

  /** Returns a converter that shows the user the {@link IllegalArgumentException} of a parser. */
  public static <T> ITypeConverter<T> parsing(Function<String, T> parser) {
    return value -> {
      try {
        return parser.apply(value);
      } catch (IllegalArgumentException e) {
        throw new TypeConversionException(e.getMessage());
      }
    };
  }

  /** Returns the choice whose {@code toString} is {@code value}, in any letter case. */
  public static <T> T choice(T[] choices, String value) {
    for (T choice : choices) {
      if (Ascii.equalsIgnoreCase(choice.toString(), value)) {
        return choice;
      }
    }
    throw new TypeConversionException("'" + value + "' is not one of " + Arrays.toString(choices));
  }

  /** An origin, folded to lower case. */
  public static final class Origin implements ITypeConverter<String> {
    private static final Pattern RULE = Pattern.compile("[A-Za-z0-9._:-]{1,255}");

    /** Returns whether {@link #convert} would accept {@code value}. */
    public static boolean accepts(String value) {
      return RULE.matcher(value).matches();
    }

    @Override
    public String convert(String value) {
      if (!accepts(value)) {
        throw new TypeConversionException(
            "'" + value + "' is not an origin, which is 1 to 255 of a-z 0-9 . - _ :");
      }
      return Ascii.toLowerCase(value);
    }
  }

  /** A context. */
  public static final class Context implements ITypeConverter<String> {
    @Override
    public String convert(String value) {
      int length = Utf8.encodedLength(value);
      if (length > 255) {
        throw new TypeConversionException("the context has " + length + " bytes; the limit is 255");
      }
      return value;
    }
  }

  /** A whole number from 0 up. */
  public static final class Whole implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String value) {
      if (!value.matches("[0-9]{1,9}")) {
        throw new TypeConversionException(
            "'" + value + "' is not a whole number from 0 to 999999999");
      }
      return Integer.valueOf(value);
    }
  }

  /** A whole number from 1 up. */
  public static final class Positive implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String value) {
      long number = value.matches("[0-9]{1,10}") ? Long.parseLong(value) : 0;
      if (number < 1 || number > Integer.MAX_VALUE) {
        throw new TypeConversionException(
            "'" + value + "' is not a whole number from 1 to " + Integer.MAX_VALUE);
      }
      return (int) number;
    }
  }

  /** A number of bytes, such as {@code 4096}, {@code 64K} or {@code 16MiB}. Units are binary. */
  public static final class Size implements ITypeConverter<Long> {
    private static final Pattern SIZE = Pattern.compile("([0-9]{1,9}) ?(?:([kmg])(?:ib)?)?");

    @Override
    public Long convert(String value) {
      Matcher size = SIZE.matcher(Ascii.toLowerCase(value));
      if (!size.matches()) {
        throw new TypeConversionException("'" + value + "' is not a size like 4096, 64K or 16MiB");
      }
      int shift = size.group(2) == null ? 0 : 10 * (1 + "kmg".indexOf(size.group(2)));
      return Long.parseLong(size.group(1)) << shift;
    }
  }
}
